resources: [render.yaml]
