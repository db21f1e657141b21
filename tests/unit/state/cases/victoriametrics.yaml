source: VictoriaMetrics/operator
generation: These states have it in status.observedGeneration and in conditions.
cases:
  - story: Reconciling is paused.
    files: [internal/controller/operator/factory/reconcile/status.go]
    expect: quiet
    object:
      apiVersion: operator.victoriametrics.com/v1beta1
      kind: VMSingle
      metadata: {generation: 5}
      spec: {paused: true}
      status:
        observedGeneration: 5
        updateStatus: paused
  - story: No VMAlert here selects the rule.
    files: [internal/controller/operator/factory/reconcile/status.go]
    expect: quiet
    object:
      apiVersion: operator.victoriametrics.com/v1beta1
      kind: VMRule
      metadata: {generation: 1}
      status:
        observedGeneration: 1
        updateStatus: ignored
  - story: The rule's expression does not parse.
    files: [internal/controller/operator/factory/reconcile/status.go]
    expect: stuck
    blame: object
    object:
      apiVersion: operator.victoriametrics.com/v1beta1
      kind: VMRule
      metadata: {generation: 3}
      status:
        conditions:
          - message: 'validation failed for VMRule: monitoring/api-alerts group: api err: invalid expression
              for rule "HighErrorRate": bad prometheus expr'
            observedGeneration: 3
            reason: ConfigParsedAndApplied
            status: 'False'
            type: main.monitoring.vmalert.victoriametrics.com/Applied
        observedGeneration: 3
        reason: 'validation failed for VMRule: monitoring/api-alerts group: api err: invalid expression
          for rule "HighErrorRate": bad prometheus expr'
        updateStatus: failed
