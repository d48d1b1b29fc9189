// An .inc file is included once per dtype, with T as its C type and DTYPE as its name.
// F(add) is then add_int32, for example.
#ifndef TENSA_FORMULAS_SUFFIX_H
#define TENSA_FORMULAS_SUFFIX_H

#define F(name) SUFFIXED(name, DTYPE)
#define SUFFIXED(name, suffix) PASTED(name, suffix)
#define PASTED(name, suffix) name##_##suffix

#endif
