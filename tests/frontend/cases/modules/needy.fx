fn pace() => speed
