// fxc -D speed=300 -D sped=1 -D count=1.5 -D plain=2 -D bare -D loop=twice
param speed = 45.0 in 0..200
param count = 4
plain = 1
param loop = 1
twice = loop * 2

main = scene(shots: [shot(duration: 1s)])
