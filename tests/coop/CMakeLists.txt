foreach(subject IN ITEMS arrange cases groups histogram movement options reduce scan scratch types)
  cohort_add_test(${subject}_test.cu)
endforeach()
