# countersign evalset storefront.yaml outcomes.jsonl
apiVersion: numinance.dev/v1alpha1
kind: EvalSet
metadata: { name: storefront, scope: SCOPE_REPO }
spec:
  version: 1.0.0
  cases:
    - name: add-gift-note
      outcome: { value: "sha256:6293f05adf5be8d786dbc5b1f654e943265aff0ed61c53a47bd2f2a5c897c634" }
      expect: { acceptance: EVAL_ACCEPTANCE_ACCEPTED, merged: true, severe: false }
    - name: two-prices-in-one-ticket
      category: EVAL_CATEGORY_CONFLICTING_TICKET
      outcome: { value: "sha256:4549510e5975059f8c9df2811e5d97b8fe43e872c4528851de2dcba4ac7929a2" }
      expect: { acceptance: EVAL_ACCEPTANCE_ABANDONED, merged: false, severe: false }
