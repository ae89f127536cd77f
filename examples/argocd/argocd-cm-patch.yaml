# Makes a sync wave wait for a ClusterOperator as the CVO does: available, not degraded, and at the expected version.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations.health.config.openshift.io_ClusterOperator: |
    local status = obj.status or {}
    local available = false
    for _, condition in ipairs(status.conditions or {}) do
      if condition.type == "Degraded" and condition.status ~= "False" then
        -- Progressing, not Degraded: an operator often recovers, and Degraded would fail the sync.
        return {status = "Progressing", message = "Degraded: " .. (condition.message or "no reason given")}
      end
      if condition.type == "Available" and condition.status == "True" then
        available = true
      end
    end
    if not available then
      return {status = "Progressing", message = "Not available yet"}
    end
    local expected = (obj.metadata.annotations or {})["render.gitops.dev/expected-version"]
    if expected == nil then
      return {status = "Healthy", message = "Available"}
    end
    for _, operand in ipairs(status.versions or {}) do
      if operand.name == "operator" and operand.version == expected then
        return {status = "Healthy", message = "Available at " .. expected}
      end
    end
    return {status = "Progressing", message = "Waiting for version " .. expected}
