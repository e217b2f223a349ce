# A scenario that contradicts lighting.yaml.
version: 1
holds:
  flame: [candle]
  in: [[candle, den]]
  quiet: [den]
not_holds:
  cosy: [den]
