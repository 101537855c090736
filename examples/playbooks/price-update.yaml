apiVersion: numinance.dev/v1
kind: Playbook
metadata: { name: price-update, scope: SCOPE_ORG }
spec:
  change_type: price-update
  steps:
    - { name: edit-catalogue, capability_set: repo-write, risk: RISK_CLASS_LOW }
  # Rates are in basis points, so 800 is 8%.
  qualification: { min_runs: 30, max_rework_rate: 800, max_regression_rate: 0 }
