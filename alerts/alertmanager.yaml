# Routing under which a dead operator is one notification, however many objects wait for it.
#
# With `team_keys` set, each notification goes to one team's channel, however many teams there are: see docs/teams.md.
#
# Give the three receivers your own integrations, or merge the routes and inhibit rules into your configuration: with
# kube-prometheus-stack, under `alertmanager.config`. An AlertmanagerConfig resource will not do as it stands, since by
# default it is confined to one namespace, and an operator's alerts span many.

route:
  receiver: tickets
  routes:
    - matchers:
        - &about-operators >-
          alertname =~ "Operator(ChildMissing|ChildThrashing|Down|FieldFight|FinalizerStuck|Flapping|HotLoop|KindRegressed|LeaderLost|NoopWrites|ObjectTooLarge|Overdue|RequestsFailing|Restarting|RolloutStuck|Unresponsive|WebhookFailing)"
      # Not by namespace, kind, team or alertname: each would split one operator's trouble into many notifications.
      group_by: [cluster, operator_namespace, operator]
      # Alerts about objects can fire a little before OperatorDown does. This gives it time to come and hold them back.
      group_wait: 2m
      group_interval: 10m
      repeat_interval: 12h
      routes:
        # An object's own fault is for whoever owns its namespace, and not for whoever runs the operator.
        - &own-fault
          matchers: [blame = "object"]
          receiver: tenants
          group_by: [cluster, team, namespace]
          repeat_interval: 1d
        - <<: *own-fault
          matchers: [severity = "info"]
        # Where no operator was identified, the API group stands in for it.
        - matchers: [operator = ""]
          group_by: [cluster, group]
          routes:
            - &page
              matchers: [severity = "critical"]
              receiver: pager
              repeat_interval: 4h
        - *page

    # One notification, however many kinds are blind.
    - matchers: [alertname =~ "ReconcileExporter(Blind|ConfigRejected|Down)"]
      group_by: [cluster, alertname]
      group_wait: 2m
      group_interval: 10m
      repeat_interval: 12h

inhibit_rules:
  - source_matchers: [alertname = "OperatorDown", operator != ""]
    target_matchers: [*about-operators, alertname != "OperatorDown"]
    equal: [cluster, operator_namespace, operator]

  # Work stands still without a leader. OperatorUnresponsive is not held back, or a warning would swallow the page.
  - source_matchers: [alertname = "OperatorLeaderLost"]
    target_matchers: [alertname =~ "Operator(ChildMissing|FinalizerStuck|KindRegressed|Overdue|RolloutStuck)"]
    equal: [cluster, operator_namespace, operator]

  # One webhook that cannot be called gives 500s to every operator that writes what it judges.
  - source_matchers: [alertname = "OperatorWebhookFailing", webhook != ""]
    target_matchers: [alertname = "OperatorRequestsFailing", code = "500"]
    equal: [cluster]

# A notification whose alerts name no team, or several, goes to `platform`.
receivers:
  - name: pager
    slack_configs:
      - &message
        api_url_file: /etc/alertmanager/slack-url
        channel: '#{{ or .CommonLabels.team "platform" }}-pages'
        # A cluster's names must not become Slack's mentions or links.
        text: |-
          {{ range $number, $alert := .Alerts }}{{ if lt $number 10 -}}
          {{ .Annotations.summary | reReplaceAll "<" "&lt;" }} <{{ .Annotations.runbook_url }}|Runbook>
          {{ with .Annotations.command }}`{{ . | reReplaceAll "<" "&lt;" }}`
          {{ end }}{{ end }}{{ end }}{{ if gt (len .Alerts) 10 }}These are the first 10 of {{ len .Alerts }}.{{ end }}
  - name: tickets
    slack_configs: &alerts-channel
      - <<: *message
        channel: '#{{ or .CommonLabels.team "platform" }}-alerts'
  - name: tenants
    slack_configs: *alerts-channel
