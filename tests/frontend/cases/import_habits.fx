from std.core.math import abs, max
from forces import *
import { swirl, drift } from "modules/forces.fx"
import * as f from "modules/forces.fx"
import std.core.math.*
import "modules/forces.fx" (*)
import forces
import modules.forces as f
import modules/forces.fx
import std/core/math
import std::core::math
import "std.core.math"
import "stdlib/core/math.fx"
import std.core.math (abs as size)
import std.core.math as m (abs)
import std.core.math (abs) as m
import std.core.math m
import std.core.math as
import std.core.math ()
import std.core.math (abs max)
import std.core.
private import std.core.math
import std
import std.core.mth
import std.sim.math
import std.core.math.abs
import std.prelude
import std.if.for
import

from = unchecked

main = scene(shots: [shot(duration: 1s)])
