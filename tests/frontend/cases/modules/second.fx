import "first.fx" as first
import "third.fx"

b = 1
