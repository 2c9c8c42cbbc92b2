// fxc -D speed=30 -D speed=40 -D tint=#ff0000 -D mode=disc -D title=hello -D count=2*3 -D up=2
param speed = 45.0 in 0..200
param untouched = 1.5
param tint = #ffffff
param mode: .box | .disc = .box
param title = "untitled"
param count = 4 in 1..9
param up = (0, 1, 0)
param follows = speed / 2

words = ivec2(mode == .disc, title == "hello")
compiled_in = len([for i in 0..count: i])

main = scene(shots: [shot(duration: 1s)])
