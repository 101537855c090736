apiVersion: numinance.dev/v1
kind: AutonomyPolicy
metadata: { name: tea-shop, scope: SCOPE_ORG }
spec:
  rules:
    - { match: { playbook: price-update, risk: RISK_CLASS_LOW }, level: AUTONOMY_LEVEL_STAGE }
  floors:
    rules:
      - { match: { risk: RISK_CLASS_HIGH }, max_level: AUTONOMY_LEVEL_SUGGEST }
