"""What the product reports: rules, findings, the baseline and the output formats."""
