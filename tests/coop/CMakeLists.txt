foreach(subject IN ITEMS arrange cases chain groups histogram load_balance movement options radix_rank reduce scan scratch
                         stream types)
  cohort_add_test(${subject}_test.cu)
endforeach()
