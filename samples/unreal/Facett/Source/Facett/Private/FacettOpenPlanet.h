#pragma once

#include "Bridge/Planet.h"
#include "FacettMeshes.h"
#include "FacettModule.h"

/** What an actor has while its world is open. */
struct FFacettOpenPlanet
{
	FFacettOpenPlanet(AActor& Owner, UMaterialInterface* GroundMaterial, UMaterialInterface* WaterMaterial)
		: Ground(Owner, EFacettMeshUse::Ground, GroundMaterial)
		, Water(Owner, EFacettMeshUse::Water, WaterMaterial)
		, Colliders(Owner, EFacettMeshUse::Collision, nullptr)
	{
	}

	FFacettMeshes Ground;
	FFacettMeshes Water;
	FFacettMeshes Colliders;
	std::unique_ptr<facett::unreal::Planet> Planet;
};
