from sphinx_dynamo.rules.registry import all_rules


def test_every_rule_is_listed_and_explained(repo):
    assert [line.split()[0] for line in repo.run("rules").out.splitlines()] == list(all_rules())
    assert all_rules()["link-moved"].example in repo.run("rules", "link-moved").out


def test_a_misspelt_rule_gets_a_hint(repo):
    run = repo.run("rules", "link-mved")
    assert (run.status, "did you mean link-moved?" in run.err) == (2, True)
