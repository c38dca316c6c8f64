# Renames the symbols of a static library that are not public, so that they cannot meet those of a
# program that has an `allocate`, a glad or an stb of its own.
#
#   cmake -DNM=nm -DOBJCOPY=objcopy -DARCHIVE=libshoal.a -P prefix_symbols.cmake
cmake_minimum_required(VERSION 3.21)

execute_process(COMMAND "${NM}" --extern-only --defined-only --portability "${ARCHIVE}"
  OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
# Names that start with _ are C++'s or the compiler's.
string(REGEX MATCHALL "\n[A-Za-z][A-Za-z0-9_]* [BCDRT] " names "${table}")
list(TRANSFORM names REPLACE "^\n([^ ]+).*" "\\1")
list(REMOVE_DUPLICATES names)
list(FILTER names EXCLUDE REGEX "^shoal_")
foreach(name IN LISTS names)
  string(APPEND renames "${name} shoal_private_${name}\n")
  # MinGW reaches another file's variable through a pointer, which the linker merges by its name.
  if(table MATCHES "\n\\.refptr\\.${name} ")
    set(old .refptr.${name})
    set(new .refptr.shoal_private_${name})
    string(APPEND renames "${old} ${new}\n.rdata$${old} .rdata$${new}\n")
    string(APPEND sections "--rename-section .rdata$${old}=.rdata$${new}\n")
  endif()
endforeach()
file(WRITE "${ARCHIVE}.names" "${renames}")
file(WRITE "${ARCHIVE}.options" "${sections}\n")
execute_process(COMMAND "${OBJCOPY}" "--redefine-syms=${ARCHIVE}.names" "@${ARCHIVE}.options" "${ARCHIVE}"
  COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE "${ARCHIVE}.names" "${ARCHIVE}.options")
