fn pair(first: float, second: float = 0) => first
a = pair()
b = pair(1, 2, 3)
c = pair(1, first: 2)
d = pair(first: 1,5)
e = pair(1s: 2)
f = pair(1, enabled: false).x
g = a_number(1)
a_number = 1
h = map(4, fn(i, j) => i)
i = keys(0s: (1, 2), 1s: (1, 2, 3), 2s: true, (1, 2): 1)
j = keys(0s: 1, a_number: 2)
k = keys(2s: 1, 1s: 2)

main = scene(shots: [shot(duration: 1s)])
