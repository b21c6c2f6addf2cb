! What libhetchem's module and a generated solver's share: the statuses, and solve on Fortran arrays.
module hetchem_cells
  use, intrinsic :: iso_c_binding
  implicit none
  private

  integer(c_int), parameter, public :: HC_OK = 0, HC_FAILED = 1, HC_BAD_INPUT = 2
  integer(c_int), parameter, public :: HC_DOUBLE = 0, HC_SINGLE = 1
  integer(c_int), parameter, public :: HC_CELL_SOLVED = 0, HC_CELL_EMPTY = 1, HC_CELL_BAD_CONCENTRATION = 2, &
    HC_CELL_BAD_RATE = 3, HC_CELL_STEP_TOO_SMALL = 4, HC_CELL_TOO_MANY_STEPS = 5, HC_CELL_NAN_INPUT = 6

  type, bind(c), public :: hc_array
    type(c_ptr) :: data = c_null_ptr
    integer(c_int) :: type = HC_DOUBLE
    integer(c_intptr_t) :: cell_stride = 0, item_stride = 0, block_stride = 0
  end type

  type, bind(c), public :: hc_cells
    integer(c_size_t) :: count = 0
    type(hc_array) :: concentrations, inputs, step_sizes, fluxes
    type(c_ptr) :: statuses = c_null_ptr
  end type

  type, bind(c), public :: hc_outcome
    integer(c_int64_t) :: solved_cells = 0, failed_cells = 0, steps = 0
    integer(c_size_t) :: failed_cell = 0 ! solve counts it from 1, in array element order
    integer(c_int) :: failure = HC_CELL_SOLVED
  end type

  type, abstract, public :: hc_integrator
    integer :: species_count = 0, input_count = 0, reaction_count = 0 ! set by create
  contains
    procedure(advance_cells), deferred :: advance
    procedure, private :: list_double, list_single, grid_double, grid_single
    generic :: solve => list_double, list_single, grid_double, grid_single
  end type

  abstract interface
    ! The C call, for layouts that solve does not describe.
    subroutine advance_cells(self, cells, start, duration, status, outcome, message)
      import :: hc_integrator, hc_cells, hc_outcome, c_double
      class(hc_integrator), intent(inout) :: self
      type(hc_cells), intent(in) :: cells
      real(c_double), intent(in) :: start, duration
      integer, intent(out) :: status
      type(hc_outcome), intent(out) :: outcome
      character(*), intent(inout), optional :: message
    end subroutine
  end interface

  public :: hc_string

  ! One of solve's arrays. Its rank is 0 if it is absent.
  type :: view
    type(c_ptr) :: data = c_null_ptr
    integer :: rank = 0, extents(4) = 1
  end type

  integer, parameter :: STATE = 1, GIVEN = 2, FLUX = 3, STEP = 4, REPORT = 5

contains

  ! A copy of a C string, which may be NULL.
  function hc_string(address) result(text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    interface
      function strlen(string) bind(c)
        import :: c_ptr, c_size_t
        type(c_ptr), value :: string
        integer(c_size_t) :: strlen
      end function
    end interface

    if (c_associated(address)) then
      call c_f_pointer(address, letters, [strlen(address)])
      allocate (character(size(letters)) :: text)
      if (size(letters) > 0) text = transfer(letters, text)
    else
      text = ''
    end if
  end function

  type(view) function view_of(extents)
    integer, intent(in) :: extents(:)

    view_of%rank = size(extents)
    view_of%extents(:size(extents)) = extents
  end function

  ! The shape of an array with that many items in each cell; without the items' axis if they are negative.
  function shape_for(grid, items, items_first) result(wanted)
    integer, intent(in) :: grid(:), items
    logical, intent(in) :: items_first
    type(view) :: wanted

    wanted = view_of(grid)
    if (items < 0) return
    wanted%rank = size(grid) + 1
    if (items_first) wanted%extents(2:wanted%rank) = grid
    wanted%extents(merge(1, wanted%rank, items_first)) = items
  end function

  subroutine solve_views(self, views, type, start, duration, status, species_first, outcome, message)
    class(hc_integrator), intent(inout) :: self
    type(view), intent(in) :: views(REPORT)
    integer(c_int), intent(in) :: type
    real(c_double), intent(in) :: start, duration
    integer, intent(out) :: status
    logical, intent(in), optional :: species_first
    type(hc_outcome), intent(out), optional :: outcome
    character(*), intent(inout), optional :: message
    character(*), parameter :: names(REPORT) = [character(14) :: 'concentrations', 'inputs', 'fluxes', 'step_sizes', &
      'statuses']
    character(200) :: given_shape, wanted_shape
    type(hc_array) :: arrays(REPORT)
    type(hc_outcome) :: result
    type(view) :: wanted
    integer :: items(REPORT), first_axis, last_axis, i
    integer(c_intptr_t) :: count
    logical :: items_first

    status = HC_BAD_INPUT
    if (self%species_count == 0) then
      if (present(message)) message = 'the solver has not been created'
      return
    end if
    items_first = .false.
    if (present(species_first)) items_first = species_first
    first_axis = merge(2, 1, items_first)
    last_axis = first_axis + views(STATE)%rank - 2
    count = product(int(views(STATE)%extents(first_axis:last_axis), c_intptr_t))
    items = [self%species_count, self%input_count, self%reaction_count, -1, -1]

    do i = 1, REPORT
      if (views(i)%rank == 0) cycle
      wanted = shape_for(views(STATE)%extents(first_axis:last_axis), items(i), items_first)
      if (any(views(i)%extents /= wanted%extents)) then
        write (given_shape, '(*(i0, :, ", "))') views(i)%extents(:wanted%rank)
        write (wanted_shape, '(*(i0, :, ", "))') wanted%extents(:wanted%rank)
        if (present(message)) message = 'the shape of ' // trim(names(i)) // ' is (' // trim(given_shape) // &
          '), where this solver needs (' // trim(wanted_shape) // ')'
        return
      end if
      arrays(i) = hc_array(views(i)%data, type, 1, count, 0)
      if (items_first .and. items(i) >= 0) arrays(i) = hc_array(views(i)%data, type, items(i), 1, 0)
    end do

    call self%advance(hc_cells(count, arrays(STATE), arrays(GIVEN), arrays(STEP), arrays(FLUX), views(REPORT)%data), &
      start, duration, status, result, message)
    if (result%failed_cells > 0) result%failed_cell = result%failed_cell + 1
    if (present(outcome)) outcome = result
  end subroutine

  ! The compiler packs a section into these arrays of assumed size, and back. That is not left to the attribute
  ! contiguous, since gfortran takes any associate name for contiguous and would pass it as it is.

  subroutine packed_double(self, views, concentrations, start, duration, status, inputs, step_sizes, fluxes, statuses, &
      species_first, outcome, message)
    class(hc_integrator), intent(inout) :: self
    type(view), intent(inout) :: views(REPORT)
    real(c_double), intent(inout), target :: concentrations(*)
    real(c_double), intent(in) :: start, duration
    integer, intent(out) :: status
    real(c_double), intent(in), target, optional :: inputs(*)
    real(c_double), intent(inout), target, optional :: step_sizes(*), fluxes(*)
    integer(c_int), intent(inout), target, optional :: statuses(*)
    logical, intent(in), optional :: species_first
    type(hc_outcome), intent(out), optional :: outcome
    character(*), intent(inout), optional :: message

    views(STATE)%data = c_loc(concentrations)
    if (present(inputs)) views(GIVEN)%data = c_loc(inputs)
    if (present(fluxes)) views(FLUX)%data = c_loc(fluxes)
    if (present(step_sizes)) views(STEP)%data = c_loc(step_sizes)
    if (present(statuses)) views(REPORT)%data = c_loc(statuses)
    call solve_views(self, views, HC_DOUBLE, start, duration, status, species_first, outcome, message)
  end subroutine

  subroutine packed_single(self, views, concentrations, start, duration, status, inputs, step_sizes, fluxes, statuses, &
      species_first, outcome, message)
    class(hc_integrator), intent(inout) :: self
    type(view), intent(inout) :: views(REPORT)
    real(c_float), intent(inout), target :: concentrations(*)
    real(c_double), intent(in) :: start, duration
    integer, intent(out) :: status
    real(c_float), intent(in), target, optional :: inputs(*)
    real(c_float), intent(inout), target, optional :: step_sizes(*), fluxes(*)
    integer(c_int), intent(inout), target, optional :: statuses(*)
    logical, intent(in), optional :: species_first
    type(hc_outcome), intent(out), optional :: outcome
    character(*), intent(inout), optional :: message

    views(STATE)%data = c_loc(concentrations)
    if (present(inputs)) views(GIVEN)%data = c_loc(inputs)
    if (present(fluxes)) views(FLUX)%data = c_loc(fluxes)
    if (present(step_sizes)) views(STEP)%data = c_loc(step_sizes)
    if (present(statuses)) views(REPORT)%data = c_loc(statuses)
    call solve_views(self, views, HC_SINGLE, start, duration, status, species_first, outcome, message)
  end subroutine

  ! Fortran 2008 needs a procedure for each rank and kind.

  subroutine list_double(self, concentrations, start, duration, status, inputs, step_sizes, fluxes, statuses, &
      species_first, outcome, message)
    class(hc_integrator), intent(inout) :: self
    real(c_double), intent(inout) :: concentrations(:, :)
    real(c_double), intent(in) :: start, duration
    integer, intent(out) :: status
    real(c_double), intent(in), optional :: inputs(:, :)
    real(c_double), intent(inout), optional :: step_sizes(:), fluxes(:, :)
    integer(c_int), intent(inout), optional :: statuses(:)
    logical, intent(in), optional :: species_first
    type(hc_outcome), intent(out), optional :: outcome
    character(*), intent(inout), optional :: message
    type(view) :: views(REPORT)

    views(STATE) = view_of(shape(concentrations))
    if (present(inputs)) views(GIVEN) = view_of(shape(inputs))
    if (present(fluxes)) views(FLUX) = view_of(shape(fluxes))
    if (present(step_sizes)) views(STEP) = view_of(shape(step_sizes))
    if (present(statuses)) views(REPORT) = view_of(shape(statuses))
    call packed_double(self, views, concentrations, start, duration, status, inputs, step_sizes, fluxes, statuses, &
      species_first, outcome, message)
  end subroutine

  subroutine list_single(self, concentrations, start, duration, status, inputs, step_sizes, fluxes, statuses, &
      species_first, outcome, message)
    class(hc_integrator), intent(inout) :: self
    real(c_float), intent(inout) :: concentrations(:, :)
    real(c_double), intent(in) :: start, duration
    integer, intent(out) :: status
    real(c_float), intent(in), optional :: inputs(:, :)
    real(c_float), intent(inout), optional :: step_sizes(:), fluxes(:, :)
    integer(c_int), intent(inout), optional :: statuses(:)
    logical, intent(in), optional :: species_first
    type(hc_outcome), intent(out), optional :: outcome
    character(*), intent(inout), optional :: message
    type(view) :: views(REPORT)

    views(STATE) = view_of(shape(concentrations))
    if (present(inputs)) views(GIVEN) = view_of(shape(inputs))
    if (present(fluxes)) views(FLUX) = view_of(shape(fluxes))
    if (present(step_sizes)) views(STEP) = view_of(shape(step_sizes))
    if (present(statuses)) views(REPORT) = view_of(shape(statuses))
    call packed_single(self, views, concentrations, start, duration, status, inputs, step_sizes, fluxes, statuses, &
      species_first, outcome, message)
  end subroutine

  subroutine grid_double(self, concentrations, start, duration, status, inputs, step_sizes, fluxes, statuses, &
      species_first, outcome, message)
    class(hc_integrator), intent(inout) :: self
    real(c_double), intent(inout) :: concentrations(:, :, :, :)
    real(c_double), intent(in) :: start, duration
    integer, intent(out) :: status
    real(c_double), intent(in), optional :: inputs(:, :, :, :)
    real(c_double), intent(inout), optional :: step_sizes(:, :, :), fluxes(:, :, :, :)
    integer(c_int), intent(inout), optional :: statuses(:, :, :)
    logical, intent(in), optional :: species_first
    type(hc_outcome), intent(out), optional :: outcome
    character(*), intent(inout), optional :: message
    type(view) :: views(REPORT)

    views(STATE) = view_of(shape(concentrations))
    if (present(inputs)) views(GIVEN) = view_of(shape(inputs))
    if (present(fluxes)) views(FLUX) = view_of(shape(fluxes))
    if (present(step_sizes)) views(STEP) = view_of(shape(step_sizes))
    if (present(statuses)) views(REPORT) = view_of(shape(statuses))
    call packed_double(self, views, concentrations, start, duration, status, inputs, step_sizes, fluxes, statuses, &
      species_first, outcome, message)
  end subroutine

  subroutine grid_single(self, concentrations, start, duration, status, inputs, step_sizes, fluxes, statuses, &
      species_first, outcome, message)
    class(hc_integrator), intent(inout) :: self
    real(c_float), intent(inout) :: concentrations(:, :, :, :)
    real(c_double), intent(in) :: start, duration
    integer, intent(out) :: status
    real(c_float), intent(in), optional :: inputs(:, :, :, :)
    real(c_float), intent(inout), optional :: step_sizes(:, :, :), fluxes(:, :, :, :)
    integer(c_int), intent(inout), optional :: statuses(:, :, :)
    logical, intent(in), optional :: species_first
    type(hc_outcome), intent(out), optional :: outcome
    character(*), intent(inout), optional :: message
    type(view) :: views(REPORT)

    views(STATE) = view_of(shape(concentrations))
    if (present(inputs)) views(GIVEN) = view_of(shape(inputs))
    if (present(fluxes)) views(FLUX) = view_of(shape(fluxes))
    if (present(step_sizes)) views(STEP) = view_of(shape(step_sizes))
    if (present(statuses)) views(REPORT) = view_of(shape(statuses))
    call packed_single(self, views, concentrations, start, duration, status, inputs, step_sizes, fluxes, statuses, &
      species_first, outcome, message)
  end subroutine

end module
