

// Names are not looked up, so none of these need exist.   
version 1;import "no such file.fx"
import   std . core.math
import"lib/a.fx"   as   as
import std.sim.if(a,b,)
import "lib/a.fx" (
  only
)
import std.core.grid (a_first_long_name, a_second_long_name, a_third_long_name, the_hundredth_column)
import std.core.grid (a_first_long_name, a_second_long_name, a_third_long_name, just_one_hundred_ok)
import std.core.grid (a_first_long_name, a_second_long_name, a_third_long_name, a_fourth_long_name,

  exactly_at_the_edge, z, next_line)
import "lib/a.fx" (a, // why
  b, c
  // the rest
)
private   param  p:a . Kind=a . made( )
param   tint:color=#FFb4e2   // kept as it is spelt



/// Documents the next.
one=hologram( 1,-2,beams:[ .a,.b, ],in:- -x . y,)
zoom = keys(0s ease_in:1,(intro) handles(0.2,0,0.4,1):2 .x)
fn empty(){ }
fn sign(x:float=0 in -1..1,kind:.a|.b|none)->[float]{ if x>0{return 1}
  else if !(x<0) { return(0) } // zero
  else { for i in 0..n-1 { x*=2; break } }

  // Only a comment is left.

}
noted = [ // the first
  1 // before its comma
  , 2,

  // a group of its own
  3
  // the last
]
sum = 1 + // why
  2
main = scene(shots: [shot(duration: 10s, camera: orbit(distance: 240), layers: [points(swarm, size: 6), links(swarm)])])
cells = map(count, fn(i) { return i < first_boundary_of_the_cells ? value_before_the_boundary(i) : i < second ? between(i) : after(i) })
fn long_result(a_parameter: float, another_parameter: float) => mix(a_parameter, another_parameter, 0.5)
total = first_long_operand_of_the_sum * second_long_operand + third_long_operand_of_the_sum * fourth_long_operand + 1
// No last newline.