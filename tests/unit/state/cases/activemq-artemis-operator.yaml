source: artemiscloud/activemq-artemis-operator
generation: observedGeneration is on the Valid condition only.
cases:
  - story: The broker is deliberately sized to zero.
    files: [pkg/utils/common/common.go, pkg/utils/common/conditions.go, controllers/activemqartemis_reconciler.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    object:
      apiVersion: broker.amq.io/v1beta1
      kind: ActiveMQArtemis
      metadata: {generation: 1}
      spec:
        deploymentPlan: {size: 0}
      status:
        scaleLabelSelector: ActiveMQArtemis=mq,application=mq-app
        upgrade: {securityUpdates: true, majorUpdates: true, minorUpdates: true, patchUpdates: true}
        podStatus:
          stopped: [mq-ss]
        conditions:
          - {type: Valid, status: 'True', reason: ValidationSucceded, observedGeneration: 1}
          - {type: Deployed, status: 'False', reason: ZeroSizeDeployment, message: Pods not scheduled. Deployment
              size is 0}
          - {type: BrokerPropertiesApplied, status: Unknown, reason: UnableToRetrieveStatus, message: no available
              brokers from deployed condition}
          - {type: Ready, status: 'False', reason: WaitingForAllConditions, message: Some conditions are not met}
  - story: One broker is wanted and its pod never becomes ready.
    files: [pkg/utils/common/common.go, pkg/utils/common/conditions.go, controllers/activemqartemis_reconciler.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    object:
      apiVersion: broker.amq.io/v1beta1
      kind: ActiveMQArtemis
      metadata: {generation: 1}
      spec:
        deploymentPlan: {size: 1}
      status:
        scaleLabelSelector: ActiveMQArtemis=mq,application=mq-app
        upgrade: {securityUpdates: true, majorUpdates: true, minorUpdates: true, patchUpdates: true}
        deploymentPlanSize: 1
        podStatus:
          starting: [mq-ss-0]
        conditions:
          - {type: Valid, status: 'True', reason: ValidationSucceded, observedGeneration: 1}
          - {type: Deployed, status: 'False', reason: PodsNotReady, message: '0/1 pods ready {mq-ss-0: Pending [{PodScheduled=False
              Unschedulable}]}'}
          - {type: BrokerPropertiesApplied, status: Unknown, reason: UnableToRetrieveStatus, message: no available
              brokers from deployed condition}
          - {type: Ready, status: 'False', reason: WaitingForAllConditions, message: Some conditions are not met}
  - story: A broker on custom images runs well; validation only notes that it cannot tell their version.
    files: [pkg/utils/common/common.go, pkg/utils/common/conditions.go, controllers/activemqartemis_reconciler.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    object:
      apiVersion: broker.amq.io/v1beta1
      kind: ActiveMQArtemis
      metadata: {generation: 1}
      spec:
        deploymentPlan: {size: 1, image: 'registry.example/broker:7', initImage: 'registry.example/init:7'}
      status:
        scaleLabelSelector: ActiveMQArtemis=mq,application=mq-app
        upgrade: {securityUpdates: false, majorUpdates: false, minorUpdates: false, patchUpdates: false}
        deploymentPlanSize: 1
        podStatus:
          ready: [mq-ss-0]
        conditions:
          - {type: Valid, status: Unknown, reason: NonFatalValidationFailure, message: 'Unknown image version, set
              a supported broker version in spec.version when images are specified', observedGeneration: 1}
          - {type: Deployed, status: 'True', reason: AllPodsReady}
          - {type: BrokerVersionAligned, status: 'True', reason: VersionMatch}
          - {type: BrokerPropertiesApplied, status: 'True', reason: Applied}
          - {type: Ready, status: 'True', reason: ResourceReady}
