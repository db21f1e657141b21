source: openshift/cluster-node-tuning-operator
generation: In status.observedGeneration only.
cases:
  - story: The owner asked for the tuning change to wait for the next reboot.
    files: [pkg/tuned/status.go, pkg/apis/tuned/v1/tuned_types.go]
    expect: quiet
    object:
      apiVersion: tuned.openshift.io/v1
      kind: Profile
      metadata:
        generation: 2
        annotations: {tuned.openshift.io/deferred: always}
      spec:
        config: {tunedProfile: openshift-db, debug: false}
      status:
        observedGeneration: 2
        tunedProfile: openshift-node
        conditions:
          - {type: Applied, status: 'False', reason: Deferred, message: 'The TuneD daemon profile is waiting for
              the next node restart: openshift-db'}
          - {type: Degraded, status: 'True', reason: TunedDeferredUpdate, message: 'Profile will be applied at the
              next node restart: openshift-db'}
  - story: The profile is applied with a harmless warning.
    files: [pkg/tuned/status.go, pkg/apis/tuned/v1/tuned_types.go]
    expect: quiet
    object:
      apiVersion: tuned.openshift.io/v1
      kind: Profile
      metadata: {generation: 2}
      spec:
        config: {tunedProfile: openshift-db, debug: false}
      status:
        observedGeneration: 2
        tunedProfile: openshift-db
        conditions:
          - {type: Applied, status: 'True', reason: AsExpected, message: TuneD profile applied.}
          - {type: Degraded, status: 'False', reason: TunedWarning, message: 'No error messages observed by applying
              the TuneD daemon profile, only warning(s). TuneD stderr: WARNING tuned.plugins.plugin_cpu: unable
              to run x86_energy_perf_policy tool, ignoring CPU energy performance bias'}
  - story: The profile counts as applied but one of its settings is overridden.
    files: [pkg/tuned/status.go, pkg/apis/tuned/v1/tuned_types.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: tuned.openshift.io/v1
      kind: Profile
      metadata: {generation: 2}
      spec:
        config: {tunedProfile: openshift-db, debug: false}
      status:
        observedGeneration: 2
        tunedProfile: openshift-db
        conditions:
          - {type: Applied, status: 'True', reason: AsExpected, message: TuneD profile applied.}
          - {type: Degraded, status: 'True', reason: TunedSysctlOverride, message: TuneD daemon issued one or more
              sysctl override message(s) during profile application. Use reapply_sysctl=true or remove conflicting
              sysctl vm.swappiness}
