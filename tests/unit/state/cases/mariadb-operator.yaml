source: mariadb-operator/mariadb-operator
generation: No kind reports one, in status or in conditions.
cases:
  - story: A scheduled backup waits for its first run. One that has never succeeded looks the same.
    files: [pkg/condition/complete.go, api/v1alpha1/condition_types.go]
    expect: quiet
    columns:
      - {name: Complete, jsonPath: '.status.conditions[?(@.type==''Complete'')].status'}
      - {name: Status, jsonPath: '.status.conditions[?(@.type==''Complete'')].message'}
    object:
      apiVersion: k8s.mariadb.com/v1alpha1
      kind: Backup
      metadata: {generation: 1}
      spec: {mariaDbRef: {name: db}, schedule: {cron: 0 1 * * 0, suspend: false}}
      status:
        conditions:
          - {type: Complete, status: 'False', reason: CronJobScheduled, message: Scheduled}
  - story: The last scheduled run failed. The reason is the same as before the first run; only the message differs.
    files: [pkg/condition/complete.go, api/v1alpha1/condition_types.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Complete, jsonPath: '.status.conditions[?(@.type==''Complete'')].status'}
      - {name: Status, jsonPath: '.status.conditions[?(@.type==''Complete'')].message'}
    object:
      apiVersion: k8s.mariadb.com/v1alpha1
      kind: Backup
      metadata: {generation: 1}
      spec: {mariaDbRef: {name: db}, schedule: {cron: 0 1 * * 0, suspend: false}}
      status:
        conditions:
          - {type: Complete, status: 'False', reason: CronJobScheduled, message: Failed}
  - story: The schedule is suspended, one level down in the spec.
    files: [pkg/condition/complete.go, api/v1alpha1/condition_types.go]
    expect: quiet
    columns:
      - {name: Complete, jsonPath: '.status.conditions[?(@.type==''Complete'')].status'}
      - {name: Status, jsonPath: '.status.conditions[?(@.type==''Complete'')].message'}
    object:
      apiVersion: k8s.mariadb.com/v1alpha1
      kind: Backup
      metadata: {generation: 1}
      spec: {mariaDbRef: {name: db}, schedule: {cron: 0 1 * * 0, suspend: true}}
      status:
        conditions:
          - {type: Complete, status: 'False', reason: CronJobScheduled, message: Scheduled}
  - story: The last scheduled run went well.
    files: [pkg/condition/complete.go, api/v1alpha1/condition_types.go]
    expect: quiet
    columns:
      - {name: Complete, jsonPath: '.status.conditions[?(@.type==''Complete'')].status'}
      - {name: Status, jsonPath: '.status.conditions[?(@.type==''Complete'')].message'}
    object:
      apiVersion: k8s.mariadb.com/v1alpha1
      kind: Backup
      metadata: {generation: 1}
      spec: {mariaDbRef: {name: db}, schedule: {cron: 0 1 * * 0, suspend: false}}
      status:
        conditions:
          - {type: Complete, status: 'True', reason: CronJobSuccess, message: Success}
  - story: A single backup ended badly, and Complete is true.
    files: [pkg/condition/complete.go, api/v1alpha1/condition_types.go]
    expect: quiet
    columns:
      - {name: Complete, jsonPath: '.status.conditions[?(@.type==''Complete'')].status'}
      - {name: Status, jsonPath: '.status.conditions[?(@.type==''Complete'')].message'}
    object:
      apiVersion: k8s.mariadb.com/v1alpha1
      kind: Backup
      metadata: {generation: 1}
      spec: {mariaDbRef: {name: db}}
      status:
        conditions:
          - {type: Complete, status: 'True', reason: JobFailed, message: Failed}
  - story: A backup names a database that does not exist.
    files: [pkg/condition/complete.go, api/v1alpha1/condition_types.go]
    expect: stuck
    blame: object
    columns:
      - {name: Complete, jsonPath: '.status.conditions[?(@.type==''Complete'')].status'}
      - {name: Status, jsonPath: '.status.conditions[?(@.type==''Complete'')].message'}
    object:
      apiVersion: k8s.mariadb.com/v1alpha1
      kind: Backup
      metadata: {generation: 1}
      spec: {mariaDbRef: {name: db}, schedule: {cron: 0 1 * * 0, suspend: false}}
      status:
        conditions:
          - {type: Complete, status: 'False', reason: Failed, message: MariaDB not found}
  - story: An update waits for a person to delete the Pods.
    files: [pkg/condition/ready.go, internal/controller/mariadb_controller_status.go]
    expect: quiet
    object:
      apiVersion: k8s.mariadb.com/v1alpha1
      kind: MariaDB
      metadata: {generation: 2}
      spec: {replicas: 3, updateStrategy: {type: OnDelete}}
      status:
        replicas: 3
        conditions:
          - {type: Ready, status: 'True', reason: PendingUpdate}
          - {type: Updated, status: 'False', reason: PendingUpdate}
  - story: An automatic update never starts. Only the strategy differs.
    files: [pkg/condition/ready.go, internal/controller/mariadb_controller_status.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: k8s.mariadb.com/v1alpha1
      kind: MariaDB
      metadata: {generation: 2}
      spec: {replicas: 3, updateStrategy: {type: ReplicasFirstPrimaryLast}}
      status:
        replicas: 3
        conditions:
          - {type: Ready, status: 'True', reason: PendingUpdate}
          - {type: Updated, status: 'False', reason: PendingUpdate}
  - story: The database is cordoned for maintenance.
    files: [pkg/condition/ready.go, internal/controller/mariadb_controller_status.go]
    expect: quiet
    object:
      apiVersion: k8s.mariadb.com/v1alpha1
      kind: MariaDB
      metadata: {generation: 2}
      spec: {replicas: 3, maintenance: {enabled: true, cordon: true}}
      status:
        replicas: 3
        conditions:
          - {type: Ready, status: 'False', reason: Cordoned}
          - {type: Updated, status: 'True', reason: Updated}
  - story: A Pod is unready during maintenance.
    files: [pkg/condition/ready.go, internal/controller/mariadb_controller_status.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: k8s.mariadb.com/v1alpha1
      kind: MariaDB
      metadata: {generation: 2}
      spec: {replicas: 3, maintenance: {enabled: true, cordon: true}}
      status:
        replicas: 2
        conditions:
          - {type: Ready, status: 'False', reason: StatefulSetNotReady}
          - {type: Updated, status: 'True', reason: Updated}
  - story: Reconciliation is suspended.
    files: [pkg/condition/ready.go, internal/controller/mariadb_controller_status.go]
    expect: quiet
    object:
      apiVersion: k8s.mariadb.com/v1alpha1
      kind: MariaDB
      metadata: {generation: 2}
      spec: {replicas: 3, suspend: true}
      status:
        replicas: 3
        conditions:
          - {type: Ready, status: 'False', reason: Suspended}
