/* The transcendentals of the host bytecode, in binary64.
 *
 * libm's last bit differs from one system to the next, so these are built only from operations that
 * IEEE 754 defines exactly. Each is within 0.51 ulp (one ulp if the result is subnormal), so a
 * result that a double can hold is exact. Zeros, infinities and NaNs behave as in C. */
#ifndef FX_FORMAT_HOST_MATH_H
#define FX_FORMAT_HOST_MATH_H

double fx_host_sin(double x);
double fx_host_cos(double x);
double fx_host_exp(double x);
double fx_host_log(double x);
double fx_host_atan2(double y, double x);
double fx_host_pow(double x, double y);

/* The light of an sRGB level from 0 to 1, which is the same on every machine. */
double fx_srgb_light(double level);

#endif
