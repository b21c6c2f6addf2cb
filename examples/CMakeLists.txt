# The C and Fortran examples against an installed hetchem: cmake -S examples -B build -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.20)
project(hetchem_examples C Fortran)
find_package(hetchem 0.1 REQUIRED)

add_executable(cells cells.c)
target_link_libraries(cells hetchem::hetchem)

add_executable(grid grid.f90)
target_link_libraries(grid hetchem::fortran hetchem::hetchem)

if(TARGET hetchem::model)
  add_executable(radon radon/radon.c)
  hetchem_add_kernel(radon radon/radon_kernels.c)
  target_link_libraries(radon hetchem::model)
endif()
