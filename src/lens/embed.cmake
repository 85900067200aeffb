# Writes the files in FOLDER to OUTPUT as C arrays.
file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*)
set(arrays "")
set(table "")
foreach(name IN LISTS names)
  string(MAKE_C_IDENTIFIER "file_${name}" array)
  file(READ ${FOLDER}/${name} bytes HEX)
  string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
  string(APPEND arrays "static const unsigned char ${array}[] = {\n${bytes}0};\n")
  string(APPEND table "    {\"${name}\", (const char *)${array}},\n")
endforeach()
file(WRITE ${OUTPUT}
  "#include \"lens/page.h\"\n${arrays}const lens_file stn_lens_page_files[] = {\n${table}    {0}};\n")
