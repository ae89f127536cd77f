image: example.com/queue:5.2
size: 8Gi
maxMessages: 10000
