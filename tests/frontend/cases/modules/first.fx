import "second.fx" (b)
