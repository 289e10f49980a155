! Carries dye out of a channel, from Fortran. The engine splits the grid.
program drift
  use mpi
  use footpoint
  implicit none
  character(*), parameter :: deck = &
    "grid = { cells = [40, 20], lower = [0, 0], upper = [2, 1] }" // c_new_line // &
    "tracers.dye = {}" // c_null_char, dye_name = "dye" // c_null_char
  type(c_ptr) :: engine
  integer(c_int) :: first(3), cells(3), step, error
  real(c_double), allocatable, target :: u(:, :), v(:, :), dye(:, :)
  real(c_double) :: mass, minimum, maximum

  call MPI_Init(error)
  call check(footpoint_create(MPI_COMM_WORLD, deck, device=-1, engine=engine))
  call footpoint_share(engine, first, cells)
  allocate (u(cells(1), cells(2)), v(cells(1), cells(2)), dye(cells(1), cells(2)))
  u = 0.5
  v = 0
  dye = 1
  call check(footpoint_write(engine, dye_name, footpoint_array(c_loc(dye), 1)))
  do step = 1, 10
    call check(footpoint_step(engine, 0.1d0, [footpoint_array(c_loc(u), 1), footpoint_array(c_loc(v), 1)]))
  end do
  call check(footpoint_read(engine, dye_name, footpoint_array(c_loc(dye), 1)))
  call check(footpoint_summary(engine, dye_name, mass, minimum, maximum))
  if (all(first == 0)) print "(a, f4.2, a, f6.4, a, f4.2)", &
    "t = ", footpoint_time(engine), ": mass ", mass, ", at the inlet ", dye(1, 1)
  call footpoint_destroy(engine)
  call MPI_Finalize(error)

contains

  subroutine check(status)
    integer(c_int), intent(in) :: status
    character(500, c_char) :: message
    if (status == 0) return
    error = footpoint_last_error(message, len(message))
    print "(a)", message(:index(message, c_null_char) - 1)
    call MPI_Abort(MPI_COMM_WORLD, status, error)
  end subroutine
end program
