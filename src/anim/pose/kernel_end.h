/* Clears away one kernel's macros, so that another can follow in the same file. */
#undef LANES
#undef LANES_TARGET
#undef LANES_WIDTH
#undef LANES_INLINE
#undef LANES_KERNEL
#undef LANES_QUADS
#undef Vector
#undef Four
#undef Splat
#undef Add
#undef Sub
#undef Mul
