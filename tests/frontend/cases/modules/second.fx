import "first.fx" as first

b = 1
