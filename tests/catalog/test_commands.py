"""A target's commands, run in order under a stand-in for kubectl."""

import json
import shutil

import pytest
from catalog.samples import AGG, DISAGG, HERON, INDEX, ROUTING, WREN, edit, findings, line_of
from catalog.stand_in import calls_of, follow
from repos import open_project

from sphinx_dynamo.catalog.commands import arm_instructions, target_instructions
from sphinx_dynamo.catalog.format.loading import catalog_near

pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="needs Bash")

PERF = "deploy/agg/perf.yaml"
CLAIM = (
    "kind: PersistentVolumeClaim\nmetadata: {name: weights}\nspec: {storageClassName: your-class}\n"
)
JOB = """
    kind: Job
    metadata: {name: %s}
    spec:
      template:
        spec:
          containers:
          - env:
            - {name: TOKEN, valueFrom: {secretKeyRef: {name: hub, key: hub-token}}}
            - {name: WHAT, value: "%s"}
          volumes: [{persistentVolumeClaim: {claimName: weights}}]
    """
SUPPORT = {
    "deploy/cache/claim.yaml": CLAIM,
    "deploy/cache/download-a.yaml": JOB % ("fetch-a", "acme/Heron-NVFP4"),
    "deploy/cache/download-b.yaml": JOB % ("fetch-b", "acme/Heron-FP8"),
}


def instructions(repo, recipe="heron", number=0):
    project = open_project(str(repo.root))
    catalog = catalog_near(project, "")
    return target_instructions(project, catalog, catalog.recipes.active[recipe].targets[number])


def leads(found):
    return " ".join(step.lead for step in found.steps).replace("`", "")


def test_what_the_manifest_needs_comes_first_and_goes_last(catalog):
    found = instructions(catalog.write(SUPPORT), number=1)
    assert [call.removesuffix(" -n default") for call in follow(catalog.root, found) if "curl" not in call] == [
        "kubectl apply -f deploy/cache/claim.yaml",
        "kubectl create secret generic hub -n default --from-literal=hub-token=value",
        "kubectl apply -f deploy/cache/download-b.yaml",
        "kubectl wait --for=condition=Complete job/fetch-b --timeout=2h",
        f"kubectl apply -f {DISAGG}",
        "kubectl wait --for=condition=Ready dynamographdeployment/heron-disagg --timeout=2h",
        "kubectl port-forward svc/heron-disagg-gateway 8000:8000",
        f"kubectl delete -f {DISAGG} --ignore-not-found",
        "kubectl delete -f deploy/cache/download-b.yaml --ignore-not-found",
        "kubectl delete secret/hub --ignore-not-found",
        "kubectl delete -f deploy/cache/claim.yaml --ignore-not-found",
    ]  # fmt: skip
    assert found.placeholders == (("your-class", "deploy/cache/claim.yaml", 3),)
    assert [r[:2] for r in found.requirements] == [
        ("Controller", "DynamoGraphDeployment"),
        ("Variable", "HUB_TOKEN"),
    ]


def test_the_stand_in_fails_on_what_nothing_created(catalog):
    found = instructions(catalog.write(SUPPORT), number=1)
    for number in (0, 1, 3):
        with pytest.raises(AssertionError, match=r"needs|nothing created"):
            follow(
                catalog.root, found._replace(steps=found.steps[:number] + found.steps[number + 1 :])
            )
    with pytest.raises(AssertionError, match="nothing said to fill in"):
        follow(catalog.root, found._replace(placeholders=()))


def test_what_nothing_provides_is_stated(catalog):
    edit(
        catalog,
        AGG,
        "        nodeSelector:",
        "        imagePullSecrets: [{name: login}]\n        nodeSelector:",
    )
    found = instructions(catalog)
    assert [r[:2] for r in found.requirements[1:]] == [
        ("Secret", "hub-token"),
        ("Pull secret", "login"),
    ]
    assert (
        "It needs the secret hub-token and the pull secret login, which no step creates."
        in leads(found)
    )
    follow(catalog.root, found)


def test_a_secret_with_blanks_is_made_from_a_variable_and_never_applied(catalog):
    catalog.write(
        {
            "deploy/token.yaml": "kind: Secret\nmetadata: {name: hub-token}\nstringData: {HF_TOKEN: <a token>}\n"
        }
    )
    assert follow(catalog.root, instructions(catalog))[0].endswith("--from-literal=HF_TOKEN=value")


def test_another_recipes_claim_is_not_borrowed(catalog):
    catalog.write({"deploy/agg/claim.yaml": CLAIM, "elsewhere/claim.yaml": CLAIM})
    assert ("Volume claim", "weights") in [
        r[:2] for r in instructions(catalog, number=1).requirements
    ]


def test_setup_is_applied_in_an_order_that_works(catalog):
    catalog.write(
        {
            "prepare/fetch.yaml": JOB % ("fetch", "x"),
            "storage/claim.yaml": CLAIM,
            "prepare/run.sh": "true",
        }
    )
    edit(
        catalog, HERON, "targets:", "setup: [prepare/run.sh, prepare/fetch.yaml, storage]\ntargets:"
    )
    calls = follow(catalog.root, instructions(catalog, number=1))
    assert [calls[0], calls[2]] == ["bash prepare/run.sh", "kubectl apply -f storage -n default"]
    assert sum("apply -f storage" in call for call in calls) == 1


def test_a_download_of_another_checkpoint_says_what_to_change(catalog):
    catalog.write({path: text for path, text in SUPPORT.items() if "-b" not in path})
    assert "First change acme/Heron-NVFP4 to acme/Heron-FP8 (line 9)." in leads(
        instructions(catalog, number=1)
    )


def test_a_fixed_namespace_is_created_and_used_throughout(catalog):
    edit(
        catalog.write(SUPPORT),
        DISAGG,
        "{name: heron-disagg}",
        "{name: heron-2.5, namespace: serving}",
    )
    calls = follow(catalog.root, instructions(catalog, number=1))
    assert "kubectl port-forward svc/heron-2-5-gateway 8000:8000 -n serving" in calls
    assert not any("default" in call for call in calls)


def test_an_unknown_model_is_asked_for_by_listing(catalog):
    edit(catalog, AGG, "${MODEL}", "${ELSEWHERE}")
    assert "curl http://localhost:8000/v1/models" in follow(catalog.root, instructions(catalog))


@pytest.mark.parametrize(("more", "options"), [("", ["-n", "default"]), ("namespace: x", [])])
def test_a_kustomize_folder_that_cannot_be_read_is_still_applied(catalog, more, options):
    catalog.write({"k/kustomization.yaml": f"resources: [https://example.org/base]\n{more}"})
    edit(catalog, WREN, "deploy/wren.sh", "k")
    assert calls_of(catalog.root, instructions(catalog, "wren"))[0][0][1:] == [
        "apply",
        "-k",
        "k",
        *options,
    ]


def test_a_shared_job_is_pointed_at_each_target(catalog):
    catalog.write(
        {**SUPPORT, PERF: JOB % ("load", "http://heron-agg-frontend:8000 acme/Heron-NVFP4")}
    )
    edit(catalog, HERON, f"{DISAGG}}}", f"{DISAGG}}}\n  benchmark: {{asset: {PERF}}}")
    own, other = instructions(catalog), instructions(catalog, number=1)
    assert f"kubectl apply -f {PERF} -n default" in follow(catalog.root, own)
    assert "kubectl apply -f - -n default" in follow(catalog.root, other)
    assert f"In {PERF}, first change acme/Heron-NVFP4 to heron-chat (line 9)." in leads(other)
    catalog.write({PERF: JOB % ("load", "$ENDPOINT")})
    assert "point it at heron-agg-frontend:8000" in leads(instructions(catalog))


def test_an_arm_gets_the_same_steps_as_a_target(catalog):
    project = open_project(str(catalog.root))
    shown = catalog_near(project, "")
    benchmark = shown.benchmarks.active["routing"]
    assert arm_instructions(
        project, shown, benchmark, benchmark.records("arms")[0]
    ) == instructions(catalog)


def test_arms_that_share_their_files_say_so(catalog):
    edit(
        catalog,
        ROUTING,
        "arms:",
        f"arms:\n- {{role: baseline, name: Cache off, deploy: {AGG}, perf: {PERF}}}",
    )
    project = open_project(str(catalog.root))
    shown = catalog_near(project, "")
    benchmark = shown.benchmarks.active["routing"]
    assert "edit them for this one: Cache off." in leads(
        arm_instructions(project, shown, benchmark, benchmark.records("arms")[0])
    )


def test_an_authors_deploy_command_replaces_the_search_for_providers(catalog):
    edit(catalog.write(SUPPORT), HERON, "targets:", "commands: {deploy: make up}\ntargets:")
    found = instructions(catalog, number=1)
    assert [step.script for step in found.steps if step.section == "deploy"] == ["make up"]
    assert ("Volume claim", "weights") in [r[:2] for r in found.requirements]


SERVE = "vllm serve acme/Wren --port 9000"
POD = "{metadata: {labels: {app: w}}, spec: {containers: [{command: [vllm, serve, acme/Wren]}]}}"
DEPLOYMENT = f"kind: Deployment\nmetadata: {{name: wren}}\nspec: {{template: {POD}}}\n"
SERVICE = "---\nkind: Service\nmetadata: {name: api}\nspec: {selector: {app: w}, ports: [{port: 80, targetPort: 8000}]}\n"
# The asset's name and text, and a part of each call.
OTHER_KINDS = [
    ("a.yaml", DEPLOYMENT, ["apply -f a.yaml", "condition=Available deployment/wren", "port-forward deployment/wren 8000:8000", "acme/Wren", "delete"]),
    ("a.yaml", DEPLOYMENT.replace("Deployment", "StatefulSet") + SERVICE, ["apply", "rollout status statefulset/wren", "svc/api 8000:80", "acme/Wren", "delete"]),
    ("a.yaml", DEPLOYMENT.replace("Deployment", "Job") + SERVICE, ["apply", "{.status.ready}=1 job/wren", "svc/api", "acme/Wren", "delete"]),
    ("a.sh", "MODEL=$2\nvllm serve $MODEL", ["bash a.sh value value", ":8000/health", "/v1/models"]),
    ("my run.sh", SERVE, ["bash my run.sh", "localhost:9000/health", "acme/Wren"]),
    ("a.sh", "docker run -d --name w -p 81:8000 -e K=$KEY vllm/vllm-openai acme/Wren", ["bash a.sh", ":81/health", "acme/Wren", "docker rm --force w"]),
    ("a.sbatch", f"#SBATCH -J wren\n{SERVE}", ["sbatch a.sbatch", "node-1:9000/health", "acme/Wren", "--name wren"]),
    ("c.yaml", f"services: {{w: {{image: x, command: {SERVE}, ports: ['82:9000']}}}}", ["compose -f c.yaml up", ":82/health", "acme/Wren", "down"]),
]  # fmt: skip


@pytest.mark.parametrize(("name", "text", "parts"), OTHER_KINDS)
def test_other_kinds_of_asset(catalog, name, text, parts):
    edit(catalog.write({name: text}), WREN, "deploy/wren.sh", name)
    calls = follow(catalog.root, instructions(catalog, "wren"))
    assert [part for part, call in zip(parts, calls, strict=True) if part not in call] == []


def test_a_kustomize_folder_is_waited_for_under_its_final_name(catalog):
    catalog.write(
        {"k/a.yaml": DEPLOYMENT, "k/kustomization.yaml": "resources: [a.yaml]\nnameSuffix: -big\n"}
    )
    edit(catalog, WREN, "deploy/wren.sh", "k/kustomization.yaml")
    (apply, _), (wait, _), *_ = calls_of(catalog.root, instructions(catalog, "wren"))
    assert (apply[1:4], wait[3]) == (["apply", "-k", "k"], "deployment/wren-big")


@pytest.mark.parametrize("name", ["it's", 'a"; echo b #', "a b\\n*&|", "模型"])
def test_names_reach_the_commands_as_they_are(catalog, name):
    edit(catalog, DISAGG, "name: Gateway", f"name: {json.dumps(name)}")
    edit(
        catalog,
        DISAGG,
        "flags/engine.yaml]",
        f"flags/engine.yaml, --served-model-name, {json.dumps(name)}]",
    )
    calls = [words for words, _ in calls_of(catalog.root, instructions(catalog, number=1))]
    assert (calls[2][2], json.loads(calls[3][-1])["model"]) == (f"svc/heron-disagg-{name}", name)


def test_the_nearest_command_wins_and_only_replaces_its_own_step(catalog):
    edit(
        catalog,
        INDEX,
        "recipes:",
        "commands:\n  deploy: docker index\n  benchmark: docker load {{ benchmark.tool }}\nrecipes:",
    )
    edit(
        catalog,
        HERON,
        "targets:",
        "commands:\n  deploy: |\n    docker recipe {{hardware.count}}\n    docker in $NAMESPACE\ntargets:",
    )
    edit(
        catalog,
        HERON,
        f"{DISAGG}}}",
        f"{DISAGG}, command: 'docker own {{{{ model.hf_id }}}} {{{{.ID}}}}'}}",
    )
    assert findings(catalog) == []

    def authored(*which):
        calls = [words for words, _ in calls_of(catalog.root, instructions(catalog, *which))]
        assert which == ("wren",) or any("port-forward" in words for words in calls)
        return [" ".join(words[1:]) for words in calls if words[0] == "docker"]

    assert authored("heron", 0) == ["recipe 8", "in default", "load aiperf"]
    assert authored("heron", 1) == ["own acme/Heron-FP8 {{.ID}}"]
    assert authored("wren") == ["index"]


@pytest.mark.parametrize("title", ["plain", 'it\'s $(a) `b` "c" \\d; e'])
def test_a_field_stays_text_in_any_quotes(catalog, title):
    edit(catalog, WREN, "Wren 8B", json.dumps(title))
    edit(
        catalog,
        WREN,
        "targets:",
        """commands:\n  deploy: docker {{ title }} "{{ title }}" '{{ title }}'\ntargets:""",
    )
    assert calls_of(catalog.root, instructions(catalog, "wren"))[0][0] == [
        "docker",
        title,
        title,
        title,
    ]


def test_a_field_that_no_target_has(catalog):
    edit(catalog, INDEX, "recipes:", "commands: {smoke-test: 'try {{ deploy.aset }}'}\nrecipes:")
    [finding] = findings(catalog)
    assert finding[:3] == ("catalog-invalid", INDEX, line_of(catalog, INDEX, "commands"))
    assert finding.message.endswith("of heron does not have; did you mean deploy.asset?")
