# Builds without CMake. PKG_CONFIG_PATH or COHORT names the installation.

# [pkg-config]
%: %.c
	cc $< $(shell pkg-config --cflags --libs cohort) -Wl,-rpath,$(shell pkg-config --variable=libdir cohort) -o $@

sum_on_cpu: sum.cu
	$(CXX) -std=c++20 -x c++ $< $(shell pkg-config --cflags --libs cohort-sim) -o $@
# [pkg-config]

faults: faults.cu
	$(CXX) $(CXXFLAGS) -std=c++20 -x c++ -c $< $(shell pkg-config --cflags cohort-sim-checks) -o $@.o
	$(CXX) $@.o $(shell pkg-config --libs cohort-sim-checks) -o $@

# [nvcc]
sum: sum.cu
	nvcc -std=c++20 --extended-lambda -I "$(COHORT)/include" $< -o $@
# [nvcc]
