# A scenario for warm-room.yaml. Only the lounge becomes warm.
version: 1
objects: [lounge, kitchen, study, cellar, candle, tube, lamp, screen]
holds:
  light: [candle, tube, lamp, screen]
  warm: [candle, lamp]
  in: [[candle, lounge], [tube, kitchen], [lamp, study], [screen, study]]
not_holds:
  warm: [tube, screen]
