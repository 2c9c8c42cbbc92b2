fn faulty(x) => x + mising
missing = 1
clash = 1
