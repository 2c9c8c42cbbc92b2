import "first.fx" // a second way round, which is not reported
