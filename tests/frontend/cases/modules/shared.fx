common = 40
private fn helper() => 2
fn shared_help() => helper()
