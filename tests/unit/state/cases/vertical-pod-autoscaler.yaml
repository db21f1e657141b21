source: kubernetes/autoscaler
generation: The current recommender writes status.observedGeneration on each round in which anything differs; a
  VPA of another recommender gets nothing. The conditions' schema has the field, and it is never set.
cases:
  - story: The target is at zero, or a CronJob that has not run, so there is nothing to recommend.
    files: [vertical-pod-autoscaler/pkg/recommender/model/vpa.go]
    expect: quiet
    columns:
      - {name: Provided, jsonPath: '.status.conditions[?(@.type=="RecommendationProvided")].status'}
    object:
      apiVersion: autoscaling.k8s.io/v1
      kind: VerticalPodAutoscaler
      metadata: {generation: 1}
      spec: {targetRef: {kind: CronJob, name: a}}
      status:
        observedGeneration: 1
        conditions:
          - {type: NoPodsMatched, status: 'True', reason: NoPodsMatched}
          - {type: RecommendationProvided, status: 'False', reason: NoPodsMatched}
  - story: The target does not exist. One more condition is the only difference.
    files: [vertical-pod-autoscaler/pkg/recommender/model/vpa.go, vertical-pod-autoscaler/pkg/recommender/input/cluster_feeder.go]
    expect: stuck
    blame: object
    columns:
      - {name: Provided, jsonPath: '.status.conditions[?(@.type=="RecommendationProvided")].status'}
    object:
      apiVersion: autoscaling.k8s.io/v1
      kind: VerticalPodAutoscaler
      metadata: {generation: 1}
      spec: {targetRef: {kind: Deployment, name: typo}}
      status:
        observedGeneration: 1
        conditions:
          - {type: ConfigUnsupported, status: 'True'}
          - {type: NoPodsMatched, status: 'True', reason: NoPodsMatched}
          - {type: RecommendationProvided, status: 'False', reason: NoPodsMatched}
  - story: Pods match, and no metrics arrive.
    files: [vertical-pod-autoscaler/pkg/recommender/model/vpa.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Provided, jsonPath: '.status.conditions[?(@.type=="RecommendationProvided")].status'}
    object:
      apiVersion: autoscaling.k8s.io/v1
      kind: VerticalPodAutoscaler
      metadata: {generation: 1}
      spec: {targetRef: {kind: Deployment, name: a}}
      status:
        observedGeneration: 1
        conditions:
          - {type: RecommendationProvided, status: 'False'}
  - story: A CronJob is between runs, and keeps its recommendation.
    files: [vertical-pod-autoscaler/pkg/recommender/model/vpa.go]
    expect: quiet
    columns:
      - {name: Provided, jsonPath: '.status.conditions[?(@.type=="RecommendationProvided")].status'}
    object:
      apiVersion: autoscaling.k8s.io/v1
      kind: VerticalPodAutoscaler
      metadata: {generation: 1}
      spec: {targetRef: {kind: CronJob, name: a}}
      status:
        observedGeneration: 1
        recommendation: {containerRecommendations: [{containerName: a, target: {cpu: 25m}}]}
        conditions:
          - {type: NoPodsMatched, status: 'True', reason: NoPodsMatched}
          - {type: RecommendationProvided, status: 'True'}
  - story: A VPA only recommends.
    files: [vertical-pod-autoscaler/pkg/recommender/model/vpa.go]
    expect: quiet
    columns:
      - {name: Provided, jsonPath: '.status.conditions[?(@.type=="RecommendationProvided")].status'}
    object:
      apiVersion: autoscaling.k8s.io/v1
      kind: VerticalPodAutoscaler
      metadata: {generation: 1}
      spec: {targetRef: {kind: Deployment, name: a}, updatePolicy: {updateMode: 'Off'}}
      status:
        observedGeneration: 1
        recommendation: {containerRecommendations: [{containerName: a, target: {cpu: 25m}}]}
        conditions:
          - {type: RecommendationProvided, status: 'True'}
  - story: An edit is never seen, though the mode Off still owes an answer.
    files: [vertical-pod-autoscaler/pkg/recommender/model/vpa.go, vertical-pod-autoscaler/pkg/recommender/model/cluster.go]
    expect: unanswered
    object:
      apiVersion: autoscaling.k8s.io/v1
      kind: VerticalPodAutoscaler
      metadata: {generation: 2}
      spec: {targetRef: {kind: Deployment, name: a}, updatePolicy: {updateMode: 'Off'}}
      status:
        observedGeneration: 1
        recommendation: {containerRecommendations: [{containerName: a, target: {cpu: 25m}}]}
        conditions:
          - {type: RecommendationProvided, status: 'True'}
