import "near.fx"

param deeper = 10
