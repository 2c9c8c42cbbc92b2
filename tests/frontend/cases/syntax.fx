a = (1, 2
b = sin(x = 1)
c = max(1 2)
d = 1
    + 2
e = 0,5
f = 3px
g = #12345
h = 'text'
i = "open
j = 1.5u + 4294967296u
let k = 1
sphere()
l = true and false
m = if true { 1 }
fn loops() {
    while true { }
}
fn late()


fn implicit(x) { x * 2 }
n = 90°
uses_broken = a + b
	tabbed = "é" $

main = scene(shots: [shot(duration: 1s)])
