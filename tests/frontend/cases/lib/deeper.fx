param deeper = 10
