// It imports nothing, but is part of the scene.
private param own_gain = 1
private own = own_gain
from_scene = speed + sibling() + abs(0) + own
