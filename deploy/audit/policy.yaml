# For kube-apiserver's --audit-policy-file. It logs no request or response bodies.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  # Discovery and health checks.
  - level: None
    nonResourceURLs: ["*"]
  # Operators run as ServiceAccounts.
  - level: Metadata
    userGroups: ["system:serviceaccounts"]
  # Kubelets remove every Pod that has ended.
  - level: None
    userGroups: ["system:nodes"]
  # Who deleted a child, even if that was a person. Whatever matches no rule is not logged.
  - level: Metadata
    verbs: [delete]
