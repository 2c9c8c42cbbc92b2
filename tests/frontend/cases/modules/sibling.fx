private own = 20
fn sibling() => own
