{{/* A node's variables: the Secret's files by name, and the other settings by value. */}}
{{- define "doorbuster.environment" -}}
- name: DOORBUSTER_DRAIN_DELAY_SECONDS
  value: {{ .Values.drainDelaySeconds | int | quote }}

{{- $keys := concat (list "database" "admin-token" "buyer-secret" "signing-secret") .Values.secret.extraKeys }}
{{- if .Values.monitoring.enabled }}
{{- $keys = append $keys "support-token" }}
{{- end }}
{{- range uniq $keys }}
- name: DOORBUSTER_{{ . | replace "-" "_" | upper }}{{ if ne . "config" }}_FILE{{ end }}
  value: /etc/doorbuster/{{ . }}
{{- end }}

{{- range $key, $value := .Values.settings }}
{{- if regexMatch "(_secret|_secret_key|_token|_previous)$|^(database|redis|rabbitmq|rocketmq|smtp_url|kafka_option)$" $key }}
{{- fail (printf "settings.%s can hold a secret: put it into the Secret as %s, and list that in secret.extraKeys" $key (replace "_" "-" $key)) }}
{{- else if has $key (list "webhook" "operator") }}
{{- fail (printf "settings.%s holds a secret: put its tables into the Secret's settings file, config, and list that in secret.extraKeys" $key) }}
{{- else if has $key (list "listen" "admin_listen" "data" "config" "drain_delay_seconds") }}
{{- fail (printf "settings.%s is set by the chart" $key) }}
{{- else if not (kindIs "invalid" $value) }}
- name: DOORBUSTER_{{ upper $key }}
  {{- if kindIs "slice" $value }}
  value: {{ join "," $value | quote }}
  {{- else if kindIs "string" $value }}
  {{- /* Kubernetes expands $(NAME), and makes $ of $$. */}}
  value: {{ replace "$" "$$" $value | quote }}
  {{- else }}
  {{- /* As text, a million would be 1e+06. */}}
  value: {{ toJson $value | quote }}
  {{- end }}
{{- end }}
{{- end }}
{{- end }}
