// The Blueprint calls of AFacettPlanet. Each takes world space to the actor's, asks, and takes the answer back.

#include "FacettOpenPlanet.h"
#include "FacettPlanet.h"

namespace
{
bool FacettWorked(const facett::Status& Status)
{
	if (!Status)
	{
		UE_LOG(LogFacett, Warning, TEXT("%s"), UTF8_TO_TCHAR(Status.message()));
	}
	return static_cast<bool>(Status);
}

facett::Vector InActor(const AActor& Actor, const FVector& Location)
{
	return ToFacett(Actor.GetActorTransform().InverseTransformPosition(Location));
}

FVector LocationInWorld(const AActor& Actor, const facett::Vector& Location)
{
	return Actor.GetActorTransform().TransformPosition(FromFacett(Location));
}

FVector DirectionInWorld(const AActor& Actor, const facett::Vector& Direction)
{
	return Actor.GetActorTransform().TransformVectorNoScale(FromFacett(Direction));
}
}

bool AFacettPlanet::EnsureOpen() const
{
	if (!Opened)
	{
		UE_LOG(LogFacett, Warning, TEXT("%s has no open world"), *GetName());
	}
	return Opened.IsValid();
}

bool AFacettPlanet::GetGround(FVector Location, FFacettGround& Ground) const
{
	Ground = FFacettGround();
	if (!EnsureOpen())
	{
		return false;
	}
	const auto Found = Opened->Planet->queries().ground_at(InActor(*this, Location));
	if (!FacettWorked(Found))
	{
		return false;
	}
	Ground.Location = LocationInWorld(*this, Found->location_cm);
	Ground.Normal = DirectionInWorld(*this, Found->normal);
	Ground.Altitude = Found->altitude_cm;
	Ground.WaterDepth = Found->water_depth_cm;
	Ground.Vegetation = Found->surface.vegetation;
	Ground.Ice = Found->surface.ice;
	Ground.Colour = FLinearColor(Found->surface.colour[0], Found->surface.colour[1], Found->surface.colour[2]);
	Ground.bIsHole = Found->is_hole;
	return true;
}

bool AFacettPlanet::TraceGround(FVector Start, FVector End, double Radius, FFacettHit& Hit) const
{
	Hit = FFacettHit();
	if (!EnsureOpen())
	{
		return false;
	}
	const auto Found = Opened->Planet->queries().trace(InActor(*this, Start), InActor(*this, End), Radius);
	if (!FacettWorked(Found) || !Found->has_hit)
	{
		return false;
	}
	Hit.Location = LocationInWorld(*this, Found->location_cm);
	Hit.Normal = DirectionInWorld(*this, Found->normal);
	Hit.Distance = Found->distance_cm;
	return true;
}

FVector AFacettPlanet::PlaceToLocation(FVector2D Place, double HeightMetres) const
{
	if (!EnsureOpen())
	{
		return FVector::ZeroVector;
	}
	const auto Found = Opened->Planet->queries().location_of_place({Place.X, Place.Y}, HeightMetres);
	return FacettWorked(Found) ? LocationInWorld(*this, *Found) : FVector::ZeroVector;
}

void AFacettPlanet::LocationToPlace(FVector Location, FVector2D& Place, double& HeightMetres) const
{
	Place = FVector2D::ZeroVector;
	HeightMetres = 0.0;
	if (!EnsureOpen())
	{
		return;
	}
	const auto Found = Opened->Planet->queries().place_of_location(InActor(*this, Location));
	if (FacettWorked(Found))
	{
		Place = FVector2D(Found->place[0], Found->place[1]);
		HeightMetres = Found->height_m;
	}
}

FVector AFacettPlanet::GetUpAt(FVector Location) const
{
	if (!EnsureOpen())
	{
		return FVector::ZeroVector;
	}
	const auto Found = Opened->Planet->queries().up(InActor(*this, Location));
	return FacettWorked(Found) ? DirectionInWorld(*this, *Found) : FVector::ZeroVector;
}

FVector AFacettPlanet::GetGravityAt(FVector Location) const
{
	if (!EnsureOpen())
	{
		return FVector::ZeroVector;
	}
	const auto Found = Opened->Planet->queries().gravity_cm_s2(InActor(*this, Location));
	return FacettWorked(Found) ? DirectionInWorld(*this, *Found) : FVector::ZeroVector;
}

bool AFacettPlanet::EditGround(EFacettEdit Kind, FVector Location, double Radius, double Falloff, double Rise, int64& EditId)
{
	EditId = 0;
	if (!EnsureOpen())
	{
		return false;
	}
	// The two enums have the same order.
	const auto Made = Opened->Planet->edit({static_cast<facett::unreal::EditKind>(Kind), InActor(*this, Location), Radius, Falloff, Rise});
	EditId = static_cast<int64>(*Made);
	return FacettWorked(Made);
}

bool AFacettPlanet::UndoEdit(int64 EditId)
{
	return EnsureOpen() && FacettWorked(Opened->Planet->undo(static_cast<std::uint64_t>(EditId)));
}
