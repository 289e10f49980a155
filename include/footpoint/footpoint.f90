! The calls of footpoint.h, for Fortran 2018. Compile this file with your own.
! Text ends in c_null_char, and the first cell of the grid has the index 0.
module footpoint
  use, intrinsic :: iso_c_binding
  implicit none

  type, bind(c) :: footpoint_array
    type(c_ptr) :: first
    integer(c_int) :: is_double
    integer(c_int) :: on_device = 0
    integer(c_int64_t) :: strides(3) = 0
  end type

  interface
    integer(c_int) function footpoint_create(ranks, deck, first, cells, device, engine) &
        bind(c, name="footpoint_create_f")
      import
      integer(c_int), value :: ranks, device
      character(kind=c_char), intent(in) :: deck(*)
      integer(c_int), intent(in), optional :: first(3), cells(3)
      type(c_ptr), intent(out) :: engine
    end function

    subroutine footpoint_destroy(engine) bind(c)
      import
      type(c_ptr), value :: engine
    end subroutine

    integer(c_int) function footpoint_step(engine, dt, velocity, fastest) bind(c)
      import
      type(c_ptr), value :: engine
      real(c_double), value :: dt
      type(footpoint_array), intent(in) :: velocity(*)
      real(c_double), intent(in), optional :: fastest(*)
    end function

    integer(c_int) function footpoint_read(engine, tracer, values) bind(c)
      import
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: tracer(*)
      type(footpoint_array), intent(in) :: values
    end function

    integer(c_int) function footpoint_write(engine, tracer, values) bind(c)
      import
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: tracer(*)
      type(footpoint_array), intent(in) :: values
    end function

    integer(c_int) function footpoint_summary(engine, tracer, mass, minimum, maximum) bind(c)
      import
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: tracer(*)
      real(c_double), intent(out) :: mass, minimum, maximum
    end function

    subroutine footpoint_share(engine, first, cells) bind(c)
      import
      type(c_ptr), value :: engine
      integer(c_int), intent(out) :: first(3), cells(3)
    end subroutine

    real(c_double) function footpoint_time(engine) bind(c)
      import
      type(c_ptr), value :: engine
    end function

    integer(c_int) function footpoint_has_device(engine) bind(c)
      import
      type(c_ptr), value :: engine
    end function

    integer(c_int) function footpoint_last_error(message, capacity) bind(c)
      import
      character(kind=c_char), intent(out) :: message(*)
      integer(c_int), value :: capacity
    end function
  end interface
end module
