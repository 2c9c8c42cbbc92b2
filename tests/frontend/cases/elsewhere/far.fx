far = 100
