version: 1
model: model.yaml
system: {cmd: python3 shop.py}
done: {confidence: 90%, tags: {payments: 100%}, failed: 0}
