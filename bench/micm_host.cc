/* A host for compare.py, which builds it on MICM's headers: vector matrices, and the LU in place.
 *
 * The files and the first arguments are kpp_host's. Then come the lanes and the first step. The equations are on the
 * standard input: the counts of species and reactions; then for each reaction the count of reactants, each one's
 * number, the count of products, and each one's number and yield. Only the calls of Solve are timed. */
#include <micm/CPU.hpp>
#include <micm/Process.hpp>

#include <ctime>
#include <fstream>
#include <iostream>

using Parameters = micm::RosenbrockSolverParameters;

struct Task {
    size_t cells;
    int passes;
    double duration, rtol, atol;
    Parameters parameters;
    std::vector<micm::Species> species;
    micm::Phase gas;
    std::vector<micm::Process> reactions;
    std::vector<double> given, answer;
};

static size_t read_count()
{
    size_t count = 0;
    std::cin >> count;
    return count;
}

static void read_equations(Task &task)
{
    for (size_t i = 0, count = read_count(); i < count; i++)
        task.species.emplace_back(std::to_string(i));
    task.gas = micm::Phase("gas", std::vector<micm::PhaseSpecies>(task.species.begin(), task.species.end()));
    for (size_t r = 0, count = read_count(); r < count; r++) {
        std::vector<micm::Species> reactants;
        std::vector<micm::StoichSpecies> products;
        for (size_t left = read_count(); left; left--)
            reactants.push_back(task.species.at(read_count()));
        for (size_t left = read_count(); left; left--) {
            const micm::Species &product = task.species.at(read_count());
            double yield = 0;
            std::cin >> yield;
            products.emplace_back(product, yield);
        }
        task.reactions.push_back(micm::ChemicalReactionBuilder()
                                     .SetReactants(reactants)
                                     .SetProducts(products)
                                     .SetRateConstant(micm::UserDefinedRateConstantParameters{std::to_string(r)})
                                     .SetPhase(task.gas)
                                     .Build());
    }
}

static double cpu_seconds()
{
    timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

/* The cells of a state share their steps, so a state is one vector. Lanes past the last cell repeat it. */
template <size_t lanes> static double solve(Task &task)
{
    using Dense = micm::VectorMatrix<double, lanes>;
    using Sparse = micm::SparseMatrix<double, micm::SparseMatrixVectorOrdering<lanes>>;
    auto solver = micm::CpuSolverBuilderInPlace<Parameters, Dense, Sparse>(task.parameters)
                      .SetSystem(micm::System(task.gas))
                      .SetReactions(task.reactions)
                      .Build();
    auto state = solver.GetState(lanes);
    const size_t species = task.species.size(), reactions = task.reactions.size();
    state.SetRelativeTolerance(task.rtol);
    state.SetAbsoluteTolerances(std::vector<double>(species, task.atol));
    std::vector<size_t> places, rate_places;
    for (size_t i = 0; i < species; i++)
        places.push_back(state.variable_map_.at(std::to_string(i)));
    for (size_t r = 0; r < reactions; r++)
        rate_places.push_back(state.custom_rate_parameter_map_.at(std::to_string(r)));

    double best = INFINITY;
    for (int pass = 0; pass < task.passes; pass++) {
        double seconds = 0;
        for (size_t first = 0; first < task.cells; first += lanes) {
            for (size_t lane = 0; lane < lanes; lane++) {
                const double *cell = &task.given[std::min(first + lane, task.cells - 1) * (species + reactions + 3)];
                for (size_t i = 0; i < species; i++)
                    state.variables_[lane][places[i]] = cell[i];
                for (size_t r = 0; r < reactions; r++)
                    state.custom_rate_parameters_[lane][rate_places[r]] = cell[species + r];
            }
            solver.UpdateStateParameters(state);
            const double began = cpu_seconds();
            const micm::SolverResult result = solver.Solve(task.duration, state);
            seconds += cpu_seconds() - began;
            const bool solved = result.state_ == micm::SolverState::Converged;
            for (size_t lane = 0; lane < lanes && first + lane < task.cells; lane++) {
                double *cell = &task.answer[(first + lane) * (species + 1)];
                for (size_t i = 0; i < species; i++)
                    cell[i] = state.variables_[lane][places[i]];
                cell[species] = solved ? static_cast<double>(result.stats_.number_of_steps_) : -1;
            }
        }
        best = std::min(best, seconds);
    }
    return best;
}

int main(int argc, char **argv)
{
    const std::vector<std::string> words(argv, argv + argc);
    const int method = std::stoi(words.at(8)), lanes = std::stoi(words.at(9));
    Task task = {std::stoul(words[3]),
                 std::stoi(words[4]),
                 std::stod(words[5]),
                 std::stod(words[6]),
                 std::stod(words[7]),
                 method == 2   ? Parameters::ThreeStageRosenbrockParameters()
                 : method == 4 ? Parameters::FourStageDifferentialAlgebraicRosenbrockParameters()
                               : Parameters::SixStageDifferentialAlgebraicRosenbrockParameters()};
    task.parameters.h_start_ = std::stod(words.at(10));
    task.parameters.max_number_of_steps_ = 200000;
    read_equations(task);
    task.given.resize(task.cells * (task.species.size() + task.reactions.size() + 3));
    task.answer.resize(task.cells * (task.species.size() + 1));
    if (!std::ifstream(words[1]).read(reinterpret_cast<char *>(task.given.data()), 8 * task.given.size()))
        return 1;
    std::cout << (lanes == 8 ? solve<8>(task) : lanes == 32 ? solve<32>(task) : solve<128>(task)) << '\n';
    return !std::ofstream(words[2]).write(reinterpret_cast<char *>(task.answer.data()), 8 * task.answer.size());
}
