import "../import_cycle.fx"
